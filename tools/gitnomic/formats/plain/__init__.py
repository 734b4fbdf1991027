"""Text as people type and paste it, as numbered lines of plain text or Markdown."""
