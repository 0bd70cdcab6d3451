"""Who may call what. It is written apart from the protos, so that a slip there shows here.

Each row has the credential that a method needs. Where a request can name something private (a
game, table, ticket, tournament or app), the row also has what a stranger gets for naming one.
"""

_ROWS = """
AdminService
    BanPlayer               admin
    CloseReport             admin
    DeleteMember            admin
    ExportMember            admin
    InspectPlayer           admin
    InviteMember            admin       PERMISSION_DENIED
    IssueRecoveryCode       admin
    ListAdminActs           admin
    ListMembers             admin
    ListReports             admin
    ListSetAsideMessages    admin
    ListStaff               admin
    ResetPlayerName         admin
    RetrySetAsideMessage    admin
    SetRole                 admin
    UnbanPlayer             admin
AppService
    CreateAppKey            player      NOT_FOUND
    GetApp                  app
    ListApps                player
    RegisterApp             player
    RevokeAppKey            player      NOT_FOUND
    SetAppleKey             player      NOT_FOUND
    UpdateApp               player      NOT_FOUND
BlockService
    BlockPlayer             player
    ListBlockedPlayers      player
    UnblockPlayer           player
FriendService
    AddFriend               player
    GetFriendship           player
    GetInvitePolicy         player
    ListFriends             player
    RemoveFriend            player
    SetInvitePolicy         player
GameAdminService
    CallOffGame             admin       PERMISSION_DENIED
    InspectGame             admin       PERMISSION_DENIED
    ListBrokenGames         admin
GameService
    CreateSandboxGame       player
    ExportGame              anyone      NOT_FOUND
    GetGame                 anyone      NOT_FOUND
    GetGameReview           anyone      NOT_FOUND
    GetHint                 player      NOT_FOUND
    GetReceipt              anyone      NOT_FOUND
    GetRuleset              anyone
    JoinGame                player      NOT_FOUND
    ListEntries             anyone      NOT_FOUND
    ListKeys                anyone
    ListLiveGames           anyone
    ListMyGames             player
    ListRulesets            anyone
    ListScores              anyone      NOT_FOUND
    Play                    player      NOT_FOUND
    PledgeEntropy           player      NOT_FOUND
    PreviewActions          player      NOT_FOUND
    ResignGame              player      NOT_FOUND
    SubmitAction            player      NOT_FOUND
    SubmitActions           player      NOT_FOUND
    WatchGame               anyone      NOT_FOUND
HistoryService
    GetPlayerRecord         anyone
    GetFinishedGame         anyone      NOT_FOUND
    ListChanges             anyone      PERMISSION_DENIED
    ListFinishedGames       anyone
    ListPlayerGames         anyone
    VoidGames               admin       PERMISSION_DENIED
    WatchChanges            anyone      PERMISSION_DENIED
    WatchFinishedGames      anyone
MatchmakingService
    CancelTicket            player      NOT_FOUND
    CreateTicket            player
    GetMyTicket             player
    GetTicket               player      NOT_FOUND
    WatchTicket             player      NOT_FOUND
NoticeService
    GetPushKey              anyone
    SetPushSubscription     player
    WatchNotices            player
PlayerService
    BatchGetPlayers         anyone
    CreateDeviceCode        player
    CreateGuest             anyone      OK
    CreateNonce             anyone
    CreateRecoveryCode      player
    DeleteAccount           player
    ExportMyData            player
    FindPlayer              anyone
    GetAccount              player
    GetSignInOptions        anyone
    LinkIdentity            player
    RefreshToken            unchecked
    RenamePlayer            player
    ReportPlayer            player      OK
    SetHandle               player
    SignIn                  anyone      INVALID_ARGUMENT
    SignInWithCode          anyone
    SignInWithEntryCode     anyone      NOT_FOUND
    SignOut                 player
    UnlinkIdentity          player
RatingService
    GetRatings              anyone
    ListLeaderboard         anyone
    RebuildRatings          admin
TableService
    ChallengePlayer         player
    CheckFreeSeat           anyone      NOT_FOUND
    CreateBotGame           player
    CreateTable             player
    DeclineInvitation       player      NOT_FOUND
    GetTable                player      NOT_FOUND
    InviteToTable           player      NOT_FOUND
    JoinTable               player      NOT_FOUND
    LeaveTable              player      NOT_FOUND
    ListMyInvitations       player
    ListMyTables            player
    ListTables              anyone
    Rematch                 player      NOT_FOUND
    RemoveFromTable         player      NOT_FOUND
    SeatBot                 player      NOT_FOUND
    StartTable              player      NOT_FOUND
    WatchTable              player      NOT_FOUND
TournamentService
    CheckIn                 player      FAILED_PRECONDITION
    CreateTournament        organiser
    EnterPlayer             player      PERMISSION_DENIED
    ExportTournament        anyone      OK
    ExportTournamentCsv     anyone      OK
    GetBracket              anyone      OUT_OF_RANGE
    GetTournament           anyone      OK
    GetTournamentRound      anyone      OUT_OF_RANGE
    ImportRoster            player      PERMISSION_DENIED
    InviteToTournament      player      PERMISSION_DENIED
    ListEntryCodes          player      PERMISSION_DENIED
    ListRulings             anyone      OK
    ListTournaments         anyone
    MakeRuling              player      PERMISSION_DENIED
    NameJudges              player      PERMISSION_DENIED
    RegisterForTournament   player      OK
    StartRound              player      PERMISSION_DENIED
    UpdateTournament        player      PERMISSION_DENIED
    WatchTournament         anyone      OK
    WithdrawFromTournament  player      FAILED_PRECONDITION
WebhookService
    DeleteAppWebhook        admin       PERMISSION_DENIED
    DeleteWebhook           app
    GetWebhook              app
    ListDeliveries          app
    RetryDelivery           app
    RotateWebhookSecret     app
    SetWebhook              app
"""


def _read():
    for line in _ROWS.strip().splitlines():
        if not line.startswith(" "):
            service = line
        else:
            method, needs, *stranger = line.split()
            yield f"{service}/{method}", needs, stranger


NEEDS = {name: needs for name, needs, _ in _read()}
STRANGER_GETS = {name: stranger[0] for name, _, stranger in _read() if stranger}
OPEN_TO_APPS = {
    f"TournamentService/{method}"
    for method in (
        *("CheckIn", "CreateTournament", "EnterPlayer", "ImportRoster", "InviteToTournament"),
        *("ListEntryCodes", "MakeRuling", "NameJudges", "StartRound", "UpdateTournament"),
    )
}
