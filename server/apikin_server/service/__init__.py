"""What each method of the contract does, whatever the transport."""
