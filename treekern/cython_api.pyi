# Compiled code alone uses this module: see cython_api.pxd.
