"""`verify --forge`: holding the log against what the forge shows. It writes nothing there."""
