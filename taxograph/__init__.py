"""Topic trees from documents, is-a taxonomies from term lists.

`__init__.pyi` lists the public names. Each is imported on first use, so that a call pays only for the
libraries it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
