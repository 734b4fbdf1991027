"""The use cases that every front end shares. Every move goes through a `table.Table`."""
