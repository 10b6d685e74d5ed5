"""From a measure and two corpora to a filled array. None of this is public.

A measure turns a ``Pool`` of trees into a ``Routine`` (``edit`` and ``costs``, or ``kernel``).
The routine orders any of those trees and cuts them into tiles: a ``Plan``. ``matrix`` pairs a plan
with an output, and ``run`` drives the compiled tile loop over it.
"""
