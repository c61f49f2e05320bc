"""The engine of Grana et al. (2008) and Borghesani et al. (2010). It needs no download."""
