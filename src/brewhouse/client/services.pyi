# Written by scripts/generate_client_stubs.py. Don't edit it.
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from google.protobuf.message import Message

from brewhouse.client.caller import Caller
from brewhouse.client.methods import Stream, Unary
from brewhouse.v1 import (
    admin_pb2,
    app_pb2,
    block_pb2,
    friend_pb2,
    game_admin_pb2,
    game_pb2,
    history_pb2,
    matchmaking_pb2,
    notice_pb2,
    player_pb2,
    rating_pb2,
    table_pb2,
    tournament_pb2,
    webhook_pb2,
)

_F = ParamSpec("_F")
_R = TypeVar("_R", bound=Message)

def _unary(request: Callable[_F, Message], response: type[_R]) -> Unary[_F, _R]: ...
def _stream(request: Callable[_F, Message], response: type[_R]) -> Stream[_F, _R]: ...

class _AdminService:
    inspect_player = _unary(admin_pb2.InspectPlayerRequest, admin_pb2.InspectPlayerResponse)
    list_members = _unary(admin_pb2.ListMembersRequest, admin_pb2.ListMembersResponse)
    invite_member = _unary(admin_pb2.InviteMemberRequest, admin_pb2.InviteMemberResponse)
    issue_recovery_code = _unary(
        admin_pb2.IssueRecoveryCodeRequest, admin_pb2.IssueRecoveryCodeResponse
    )
    export_member = _unary(admin_pb2.ExportMemberRequest, admin_pb2.ExportMemberResponse)
    delete_member = _unary(admin_pb2.DeleteMemberRequest, admin_pb2.DeleteMemberResponse)
    set_role = _unary(admin_pb2.SetRoleRequest, admin_pb2.SetRoleResponse)
    list_staff = _unary(admin_pb2.ListStaffRequest, admin_pb2.ListStaffResponse)
    ban_player = _unary(admin_pb2.BanPlayerRequest, admin_pb2.BanPlayerResponse)
    unban_player = _unary(admin_pb2.UnbanPlayerRequest, admin_pb2.UnbanPlayerResponse)
    reset_player_name = _unary(admin_pb2.ResetPlayerNameRequest, admin_pb2.ResetPlayerNameResponse)
    list_reports = _unary(admin_pb2.ListReportsRequest, admin_pb2.ListReportsResponse)
    close_report = _unary(admin_pb2.CloseReportRequest, admin_pb2.CloseReportResponse)
    list_admin_acts = _unary(admin_pb2.ListAdminActsRequest, admin_pb2.ListAdminActsResponse)
    list_set_aside_messages = _unary(
        admin_pb2.ListSetAsideMessagesRequest, admin_pb2.ListSetAsideMessagesResponse
    )
    retry_set_aside_message = _unary(
        admin_pb2.RetrySetAsideMessageRequest, admin_pb2.RetrySetAsideMessageResponse
    )

class _AppService:
    register_app = _unary(app_pb2.RegisterAppRequest, app_pb2.RegisterAppResponse)
    list_apps = _unary(app_pb2.ListAppsRequest, app_pb2.ListAppsResponse)
    update_app = _unary(app_pb2.UpdateAppRequest, app_pb2.UpdateAppResponse)
    create_app_key = _unary(app_pb2.CreateAppKeyRequest, app_pb2.CreateAppKeyResponse)
    revoke_app_key = _unary(app_pb2.RevokeAppKeyRequest, app_pb2.RevokeAppKeyResponse)
    set_apple_key = _unary(app_pb2.SetAppleKeyRequest, app_pb2.SetAppleKeyResponse)
    get_app = _unary(app_pb2.GetAppRequest, app_pb2.GetAppResponse)

class _BlockService:
    block_player = _unary(block_pb2.BlockPlayerRequest, block_pb2.BlockPlayerResponse)
    unblock_player = _unary(block_pb2.UnblockPlayerRequest, block_pb2.UnblockPlayerResponse)
    list_blocked_players = _unary(
        block_pb2.ListBlockedPlayersRequest, block_pb2.ListBlockedPlayersResponse
    )

class _FriendService:
    add_friend = _unary(friend_pb2.AddFriendRequest, friend_pb2.AddFriendResponse)
    remove_friend = _unary(friend_pb2.RemoveFriendRequest, friend_pb2.RemoveFriendResponse)
    get_friendship = _unary(friend_pb2.GetFriendshipRequest, friend_pb2.GetFriendshipResponse)
    list_friends = _unary(friend_pb2.ListFriendsRequest, friend_pb2.ListFriendsResponse)
    get_invite_policy = _unary(
        friend_pb2.GetInvitePolicyRequest, friend_pb2.GetInvitePolicyResponse
    )
    set_invite_policy = _unary(
        friend_pb2.SetInvitePolicyRequest, friend_pb2.SetInvitePolicyResponse
    )

class _GameAdminService:
    inspect_game = _unary(game_admin_pb2.InspectGameRequest, game_admin_pb2.InspectGameResponse)
    call_off_game = _unary(game_admin_pb2.CallOffGameRequest, game_admin_pb2.CallOffGameResponse)
    list_broken_games = _unary(
        game_admin_pb2.ListBrokenGamesRequest, game_admin_pb2.ListBrokenGamesResponse
    )

class _GameService:
    pledge_entropy = _unary(game_pb2.PledgeEntropyRequest, game_pb2.PledgeEntropyResponse)
    join_game = _unary(game_pb2.JoinGameRequest, game_pb2.JoinGameResponse)
    get_game = _unary(game_pb2.GetGameRequest, game_pb2.GetGameResponse)
    submit_action = _unary(game_pb2.SubmitActionRequest, game_pb2.SubmitActionResponse)
    preview_actions = _unary(game_pb2.PreviewActionsRequest, game_pb2.PreviewActionsResponse)
    submit_actions = _unary(game_pb2.SubmitActionsRequest, game_pb2.SubmitActionsResponse)
    resign_game = _unary(game_pb2.ResignGameRequest, game_pb2.ResignGameResponse)
    watch_game = _stream(game_pb2.WatchGameRequest, game_pb2.WatchGameResponse)
    list_entries = _unary(game_pb2.ListEntriesRequest, game_pb2.ListEntriesResponse)
    list_scores = _unary(game_pb2.ListScoresRequest, game_pb2.ListScoresResponse)
    get_hint = _unary(game_pb2.GetHintRequest, game_pb2.GetHintResponse)
    get_game_review = _unary(game_pb2.GetGameReviewRequest, game_pb2.GetGameReviewResponse)
    get_receipt = _unary(game_pb2.GetReceiptRequest, game_pb2.GetReceiptResponse)
    export_game = _stream(game_pb2.ExportGameRequest, game_pb2.ExportGameResponse)
    list_my_games = _unary(game_pb2.ListMyGamesRequest, game_pb2.ListMyGamesResponse)
    list_live_games = _unary(game_pb2.ListLiveGamesRequest, game_pb2.ListLiveGamesResponse)
    list_rulesets = _unary(game_pb2.ListRulesetsRequest, game_pb2.ListRulesetsResponse)
    get_ruleset = _unary(game_pb2.GetRulesetRequest, game_pb2.GetRulesetResponse)
    list_keys = _unary(game_pb2.ListKeysRequest, game_pb2.ListKeysResponse)
    create_sandbox_game = _unary(
        game_pb2.CreateSandboxGameRequest, game_pb2.CreateSandboxGameResponse
    )

class _HistoryService:
    list_player_games = _unary(
        history_pb2.ListPlayerGamesRequest, history_pb2.ListPlayerGamesResponse
    )
    get_finished_game = _unary(
        history_pb2.GetFinishedGameRequest, history_pb2.GetFinishedGameResponse
    )
    get_player_record = _unary(
        history_pb2.GetPlayerRecordRequest, history_pb2.GetPlayerRecordResponse
    )
    void_games = _unary(history_pb2.VoidGamesRequest, history_pb2.VoidGamesResponse)
    list_finished_games = _unary(
        history_pb2.ListFinishedGamesRequest, history_pb2.ListFinishedGamesResponse
    )
    watch_finished_games = _stream(
        history_pb2.WatchFinishedGamesRequest, history_pb2.WatchFinishedGamesResponse
    )
    list_changes = _unary(history_pb2.ListChangesRequest, history_pb2.ListChangesResponse)
    watch_changes = _stream(history_pb2.WatchChangesRequest, history_pb2.WatchChangesResponse)

class _MatchmakingService:
    create_ticket = _unary(
        matchmaking_pb2.CreateTicketRequest, matchmaking_pb2.CreateTicketResponse
    )
    get_ticket = _unary(matchmaking_pb2.GetTicketRequest, matchmaking_pb2.GetTicketResponse)
    get_my_ticket = _unary(matchmaking_pb2.GetMyTicketRequest, matchmaking_pb2.GetMyTicketResponse)
    watch_ticket = _stream(matchmaking_pb2.WatchTicketRequest, matchmaking_pb2.WatchTicketResponse)
    cancel_ticket = _unary(
        matchmaking_pb2.CancelTicketRequest, matchmaking_pb2.CancelTicketResponse
    )

class _NoticeService:
    watch_notices = _stream(notice_pb2.WatchNoticesRequest, notice_pb2.WatchNoticesResponse)
    get_push_key = _unary(notice_pb2.GetPushKeyRequest, notice_pb2.GetPushKeyResponse)
    set_push_subscription = _unary(
        notice_pb2.SetPushSubscriptionRequest, notice_pb2.SetPushSubscriptionResponse
    )

class _PlayerService:
    create_guest = _unary(player_pb2.CreateGuestRequest, player_pb2.CreateGuestResponse)
    refresh_token = _unary(player_pb2.RefreshTokenRequest, player_pb2.RefreshTokenResponse)
    sign_out = _unary(player_pb2.SignOutRequest, player_pb2.SignOutResponse)
    create_nonce = _unary(player_pb2.CreateNonceRequest, player_pb2.CreateNonceResponse)
    link_identity = _unary(player_pb2.LinkIdentityRequest, player_pb2.LinkIdentityResponse)
    unlink_identity = _unary(player_pb2.UnlinkIdentityRequest, player_pb2.UnlinkIdentityResponse)
    sign_in = _unary(player_pb2.SignInRequest, player_pb2.SignInResponse)
    sign_in_with_entry_code = _unary(
        player_pb2.SignInWithEntryCodeRequest, player_pb2.SignInWithEntryCodeResponse
    )
    create_device_code = _unary(
        player_pb2.CreateDeviceCodeRequest, player_pb2.CreateDeviceCodeResponse
    )
    create_recovery_code = _unary(
        player_pb2.CreateRecoveryCodeRequest, player_pb2.CreateRecoveryCodeResponse
    )
    sign_in_with_code = _unary(player_pb2.SignInWithCodeRequest, player_pb2.SignInWithCodeResponse)
    get_sign_in_options = _unary(
        player_pb2.GetSignInOptionsRequest, player_pb2.GetSignInOptionsResponse
    )
    get_account = _unary(player_pb2.GetAccountRequest, player_pb2.GetAccountResponse)
    batch_get_players = _unary(
        player_pb2.BatchGetPlayersRequest, player_pb2.BatchGetPlayersResponse
    )
    rename_player = _unary(player_pb2.RenamePlayerRequest, player_pb2.RenamePlayerResponse)
    set_handle = _unary(player_pb2.SetHandleRequest, player_pb2.SetHandleResponse)
    find_player = _unary(player_pb2.FindPlayerRequest, player_pb2.FindPlayerResponse)
    report_player = _unary(player_pb2.ReportPlayerRequest, player_pb2.ReportPlayerResponse)
    export_my_data = _unary(player_pb2.ExportMyDataRequest, player_pb2.ExportMyDataResponse)
    delete_account = _unary(player_pb2.DeleteAccountRequest, player_pb2.DeleteAccountResponse)

class _RatingService:
    get_ratings = _unary(rating_pb2.GetRatingsRequest, rating_pb2.GetRatingsResponse)
    list_leaderboard = _unary(rating_pb2.ListLeaderboardRequest, rating_pb2.ListLeaderboardResponse)
    rebuild_ratings = _unary(rating_pb2.RebuildRatingsRequest, rating_pb2.RebuildRatingsResponse)

class _TableService:
    create_bot_game = _unary(table_pb2.CreateBotGameRequest, table_pb2.CreateBotGameResponse)
    create_table = _unary(table_pb2.CreateTableRequest, table_pb2.CreateTableResponse)
    get_table = _unary(table_pb2.GetTableRequest, table_pb2.GetTableResponse)
    watch_table = _stream(table_pb2.WatchTableRequest, table_pb2.WatchTableResponse)
    list_tables = _unary(table_pb2.ListTablesRequest, table_pb2.ListTablesResponse)
    list_my_tables = _unary(table_pb2.ListMyTablesRequest, table_pb2.ListMyTablesResponse)
    join_table = _unary(table_pb2.JoinTableRequest, table_pb2.JoinTableResponse)
    leave_table = _unary(table_pb2.LeaveTableRequest, table_pb2.LeaveTableResponse)
    invite_to_table = _unary(table_pb2.InviteToTableRequest, table_pb2.InviteToTableResponse)
    challenge_player = _unary(table_pb2.ChallengePlayerRequest, table_pb2.ChallengePlayerResponse)
    list_my_invitations = _unary(
        table_pb2.ListMyInvitationsRequest, table_pb2.ListMyInvitationsResponse
    )
    decline_invitation = _unary(
        table_pb2.DeclineInvitationRequest, table_pb2.DeclineInvitationResponse
    )
    check_free_seat = _unary(table_pb2.CheckFreeSeatRequest, table_pb2.CheckFreeSeatResponse)
    seat_bot = _unary(table_pb2.SeatBotRequest, table_pb2.SeatBotResponse)
    remove_from_table = _unary(table_pb2.RemoveFromTableRequest, table_pb2.RemoveFromTableResponse)
    start_table = _unary(table_pb2.StartTableRequest, table_pb2.StartTableResponse)
    rematch = _unary(table_pb2.RematchRequest, table_pb2.RematchResponse)

class _TournamentService:
    create_tournament = _unary(
        tournament_pb2.CreateTournamentRequest, tournament_pb2.CreateTournamentResponse
    )
    update_tournament = _unary(
        tournament_pb2.UpdateTournamentRequest, tournament_pb2.UpdateTournamentResponse
    )
    get_tournament = _unary(
        tournament_pb2.GetTournamentRequest, tournament_pb2.GetTournamentResponse
    )
    watch_tournament = _stream(
        tournament_pb2.WatchTournamentRequest, tournament_pb2.WatchTournamentResponse
    )
    list_tournaments = _unary(
        tournament_pb2.ListTournamentsRequest, tournament_pb2.ListTournamentsResponse
    )
    get_tournament_round = _unary(
        tournament_pb2.GetTournamentRoundRequest, tournament_pb2.GetTournamentRoundResponse
    )
    get_bracket = _unary(tournament_pb2.GetBracketRequest, tournament_pb2.GetBracketResponse)
    enter_player = _unary(tournament_pb2.EnterPlayerRequest, tournament_pb2.EnterPlayerResponse)
    register_for_tournament = _unary(
        tournament_pb2.RegisterForTournamentRequest, tournament_pb2.RegisterForTournamentResponse
    )
    check_in = _unary(tournament_pb2.CheckInRequest, tournament_pb2.CheckInResponse)
    withdraw_from_tournament = _unary(
        tournament_pb2.WithdrawFromTournamentRequest, tournament_pb2.WithdrawFromTournamentResponse
    )
    name_judges = _unary(tournament_pb2.NameJudgesRequest, tournament_pb2.NameJudgesResponse)
    invite_to_tournament = _unary(
        tournament_pb2.InviteToTournamentRequest, tournament_pb2.InviteToTournamentResponse
    )
    import_roster = _unary(tournament_pb2.ImportRosterRequest, tournament_pb2.ImportRosterResponse)
    list_entry_codes = _unary(
        tournament_pb2.ListEntryCodesRequest, tournament_pb2.ListEntryCodesResponse
    )
    start_round = _unary(tournament_pb2.StartRoundRequest, tournament_pb2.StartRoundResponse)
    make_ruling = _unary(tournament_pb2.MakeRulingRequest, tournament_pb2.MakeRulingResponse)
    list_rulings = _unary(tournament_pb2.ListRulingsRequest, tournament_pb2.ListRulingsResponse)
    export_tournament = _unary(
        tournament_pb2.ExportTournamentRequest, tournament_pb2.ExportTournamentResponse
    )
    export_tournament_csv = _unary(
        tournament_pb2.ExportTournamentCsvRequest, tournament_pb2.ExportTournamentCsvResponse
    )

class _WebhookService:
    set_webhook = _unary(webhook_pb2.SetWebhookRequest, webhook_pb2.SetWebhookResponse)
    get_webhook = _unary(webhook_pb2.GetWebhookRequest, webhook_pb2.GetWebhookResponse)
    delete_webhook = _unary(webhook_pb2.DeleteWebhookRequest, webhook_pb2.DeleteWebhookResponse)
    delete_app_webhook = _unary(
        webhook_pb2.DeleteAppWebhookRequest, webhook_pb2.DeleteAppWebhookResponse
    )
    rotate_webhook_secret = _unary(
        webhook_pb2.RotateWebhookSecretRequest, webhook_pb2.RotateWebhookSecretResponse
    )
    list_deliveries = _unary(webhook_pb2.ListDeliveriesRequest, webhook_pb2.ListDeliveriesResponse)
    retry_delivery = _unary(webhook_pb2.RetryDeliveryRequest, webhook_pb2.RetryDeliveryResponse)

class Services:
    admin: _AdminService
    app: _AppService
    block: _BlockService
    friend: _FriendService
    game_admin: _GameAdminService
    game: _GameService
    history: _HistoryService
    matchmaking: _MatchmakingService
    notice: _NoticeService
    player: _PlayerService
    rating: _RatingService
    table: _TableService
    tournament: _TournamentService
    webhook: _WebhookService
    def __init__(self, caller: Caller) -> None: ...
