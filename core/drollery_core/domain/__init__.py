"""Rules about documents, pictures and hits that several services share."""
