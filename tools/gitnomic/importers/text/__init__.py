"""Any kind of file, as the text that `formats.plain` reads."""
