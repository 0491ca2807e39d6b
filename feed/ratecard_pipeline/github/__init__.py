"""What the workflows do on GitHub, through `git` and `gh`."""
