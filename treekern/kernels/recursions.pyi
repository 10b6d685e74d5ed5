# Compiled code alone uses this module.
