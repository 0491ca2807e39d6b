"""The static site that is published beside the feed."""
