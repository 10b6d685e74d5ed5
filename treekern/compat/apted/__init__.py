"""The interface of the ``apted`` package, versions 1.0.3 and 1.1.0."""

from . import helpers
from .apted import APTED
from .config import Config, PerEditOperationConfig, meta_chained_config

__all__ = ["APTED", "Config", "PerEditOperationConfig", "helpers", "meta_chained_config"]
