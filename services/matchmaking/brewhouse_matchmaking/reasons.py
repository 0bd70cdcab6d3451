"""Why matchmaking refuses a call, with what a client should do about it."""

from brewhouse_server.reasons import Code, Reason


class QueueReason(Reason):
    TICKET_NOT_FOUND = (
        Code.NOT_FOUND,
        "Look for a game with ListMyGames, and create a new ticket if there is none.",
    )
    TICKET_MATCHED = Code.FAILED_PRECONDITION, "Call GetTicket for the game, and join it."
    NO_SHOW_COOLDOWN = (
        Code.RESOURCE_EXHAUSTED,
        "Show the player how long to wait. Tables and bots are still open to them.",
    )


class TableReason(Reason):
    TABLE_NOT_FOUND = Code.NOT_FOUND, "Ask the player to check the code, or for a new one."
    TOO_MANY_WRONG_CODES = Code.RESOURCE_EXHAUSTED, "Wait as long as the error says."
    TOO_MANY_TABLES = Code.RESOURCE_EXHAUSTED, "Leave one of the tables from ListMyTables."
    TOO_MANY_INVITATIONS = Code.RESOURCE_EXHAUSTED, "Share the table's code instead."
    TABLE_FULL = Code.FAILED_PRECONDITION, "Choose another table, or wait for a seat."
    TABLE_STARTED = (
        Code.FAILED_PRECONDITION,
        "Call GetTable for the game. Join it if the player has a seat.",
    )
    TABLE_CLOSED = Code.FAILED_PRECONDITION, "Choose or create another table."
    TABLE_NOT_READY = Code.FAILED_PRECONDITION, "Wait for another player, or seat a bot."
    TABLE_RATED = Code.FAILED_PRECONDITION, "Create a casual table to play with bots."
    TABLE_IS_REMATCH = Code.FAILED_PRECONDITION, "Create a table to play with other seats."
    NOT_WELCOME = Code.PERMISSION_DENIED, "Choose another table."
    NOT_AT_TABLE = Code.PERMISSION_DENIED, "Join the table first."
    NOT_THE_HOST = Code.PERMISSION_DENIED, "Offer this only to the table's `host_player_id`."
    NO_REMATCH = (
        Code.FAILED_PRECONDITION,
        "Offer a rematch only to a game's players, once it is over, and outside tournaments.",
    )


class HistoryReason(Reason):
    FEED_REWOUND = (
        Code.OUT_OF_RANGE,
        "The server was restored from a backup. Read the feed again from the start.",
    )


class BlockReason(Reason):
    TOO_MANY_BLOCKS = Code.RESOURCE_EXHAUSTED, "Unblock somebody first."
