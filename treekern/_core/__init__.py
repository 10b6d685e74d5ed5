"""The compiled core. It sees flat arrays of label ids, and nothing of files or languages.

``flat`` and ``brackets`` fill the arrays. ``tiles`` holds the one parallel loop: it cuts a matrix
into tiles, has each thread's ``Worker`` compute them, and hands them to a ``Sink`` (``sinks``).

A measure is a ``Worker``. Edit distance (``edit_tiles``) runs on the SIMD lanes of ``csrc/``, or
on the dynamic programme in ``forest_dp``. Kernels (``kernel_tiles``) run ``recursions`` against an
index of the distinct subtrees of a band of columns (``subtrees``, ``postings``).

Bounds checks are off here. ``Corpus`` and the measures validate whatever comes in.
"""
