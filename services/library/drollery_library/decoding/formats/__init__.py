"""The supported file formats. These modules are imported only in the decoder processes."""
