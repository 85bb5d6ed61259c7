"""Text in, regions, sections and environment facts out. No I/O."""
