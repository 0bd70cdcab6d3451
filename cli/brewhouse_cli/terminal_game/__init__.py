"""Brew in a terminal. Like any other client, it draws views and knows no rule."""

from brewhouse_cli.terminal_game.board import render_board

__all__ = ["render_board"]
