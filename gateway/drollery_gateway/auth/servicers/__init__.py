"""gRPC servicers for accounts, members, API keys and single sign-on."""
