"""Plan: play what was observed at a table in memory. Nothing here touches the forge or git."""
