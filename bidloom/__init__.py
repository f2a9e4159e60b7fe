"""Bidloom turns an opportunity into a cited proposal from a firm's past bids."""
