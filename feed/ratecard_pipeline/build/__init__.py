"""Running the stages in order: sources, pipeline, publishing. Nothing here prints."""
