"""Events: the transactional outbox, NATS JetStream and consumers."""
