"""Any kind of file or paste, as numbered lines of plain text or Markdown."""
