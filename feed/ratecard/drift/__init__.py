"""What changed between two feeds, and the report that tells a reviewer."""
