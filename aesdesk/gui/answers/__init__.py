"""Marking a paper of short answers, question by question."""
