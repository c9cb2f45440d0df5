"""The tabs of tic-tac-toe and Connect Four. Every view serves both games."""
