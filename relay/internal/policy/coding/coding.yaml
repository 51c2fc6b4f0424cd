# The coding preset.
