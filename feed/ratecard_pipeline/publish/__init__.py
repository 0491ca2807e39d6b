"""The files that are published beside the feed."""
