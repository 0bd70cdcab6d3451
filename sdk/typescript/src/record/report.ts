// What a check of a record found, and what that does and does not prove.
import type { CheckedLog } from "../fairness/checked-log.js";
import { sameBytes } from "../fairness/hashes.js";
import type { Correction, KeptReceipt } from "./files.js";

/** As in docs/auditing.md, except that "sound" says nothing of the rules. */
export type Verdict = "sound" | "unfinished" | "unsound" | "unreadable" | "unknown_key" | "unmatched_receipts";

export interface Report {
  verdict: Verdict;
  gameId: string;
  /** "proven" means that nobody chose the dice or the cards. */
  chance: "proven" | "unproven" | "restored";
  /** The verdict, for somebody who knows no cryptography. */
  sentence: string;
  /** Why a record is neither sound nor unfinished. */
  problem?: string;
  badVersion?: number;
  /** Of a sound record: the key that sealed it, and its last hash in hexadecimal. */
  seal?: { keyId: string; hash: string };
  /** The built-in ruleset whose name the game's cards go by, if they are other cards. */
  notTheBuiltIn?: string;
  correction?: Correction;
  proven: string[];
  unproven: string[];
}

export type Claims = Pick<Report, "chance" | "proven" | "unproven">;

const PROBLEMS = {
  unfinished: "This game is not over, so its dice can't be checked yet.",
  unsound: "This game fails the check: its record is not a true account of it.",
  unreadable: "This game can't be checked, since a file is cut short or damaged.",
  unknown_key: "This game can't be checked, since it is signed by a key that you don't trust.",
  unmatched_receipts: "This game's record does not match your receipts.",
};
const CHANCES = {
  proven: "This game passes the check: nobody chose its dice or its cards",
  unproven: "No fault was found, but it isn't proven that nobody chose this game's dice",
  restored: "This game was restored from a backup, so its chance is unproven and it counts for nothing",
};

export function sentenceOf({ verdict, chance, notTheBuiltIn, correction }: Omit<Report, "sentence">): string {
  if (verdict !== "sound") return PROBLEMS[verdict];
  const cards = notTheBuiltIn ? `, and its cards are not the built-in ${notTheBuiltIn}` : "";
  return `${CHANCES[chance]}${cards}.${correction ? ` ${correctionSentence(correction)}` : ""}`;
}

function correctionSentence({ voided, ranks }: Correction): string {
  const places = ranks.map((rank, seat) => `Seat ${seat + 1} has rank ${rank}`).join(", ");
  const news = voided ? "this game was voided" : `a judge overruled the result: ${places}`;
  return `On the server's unsigned word, ${news}.`;
}

/** `receipts` are those that match the log. */
export function claimsOf(log: CheckedLog, receipts: KeptReceipt[], draws: number, isPinned: boolean): Claims {
  const claims: Claims = {
    chance: log.restores.length ? "restored" : "unproven",
    proven: [`All ${draws} rolls and cards follow from the committed seed and the players' entropy.`],
    unproven: ["That the moves and scores follow the rules. Only the command brewhouse verify replays those."],
  };
  if (isPinned) claims.proven.push("The whole game is signed by a key that you trust.");
  else claims.unproven.push("That the key which signed it is the server's. That takes its list of keys.");
  const latest = Math.max(0, ...receipts.map((kept) => kept.receipt.version));
  if (latest) claims.proven.push(`Nothing up to version ${latest} has changed since your receipt.`);
  if (latest < log.version) {
    claims.unproven.push(`That the moves${latest ? ` after version ${latest}` : ""} are those that were made.`);
  }
  if (log.restores.length) claims.unproven.push("That nobody chose a roll or saw one early: the game was rewound.");
  else if (log.create.sandbox) claims.unproven.push("Any fairness: it is a sandbox game, whose seed a client can choose.");
  else if (log.isDealt) addChance(claims, log, receipts);
  if (log.create.firstSeat !== undefined) {
    claims.unproven.push(`That Seat ${log.create.firstSeat + 1} was due to start. Its tournament's log shows it.`);
  }
  claims.unproven.push("That the operator told nobody the seed. No record can show that.");
  return claims;
}

function addChance(claims: Claims, log: CheckedLog, receipts: KeptReceipt[]): void {
  const holders = receipts
    .filter((kept) => kept.entropy.length && kept.seedCommitment.length)
    .map((kept) => log.seats.filter((seat) => sameBytes(seat.entropy, kept.entropy)));
  // Entropy that two seats have was copied, and nothing shows by which.
  const yours = holders.flatMap((seats) => (seats.length === 1 ? seats : []));
  const versions = receipts.filter((kept) => !kept.late).map((kept) => kept.receipt.version);
  const head = yours
    .flatMap((own) => versions.filter((one) => log.othersBoundAt(own) <= one && one < own.joinedAt))
    .pop();
  if (!head) {
    return void claims.unproven.push(
      "That nobody chose the dice or the cards. That takes a player's receipt from before they " +
        "joined, for a version at which the others' entropy was fixed.",
    );
  }
  const fixed =
    `On your word that your entropy was secret until you held the receipt for version ${head}, ` +
    "the seed and all other entropy were fixed before it.";
  const away = log.seats.flatMap((seat, index) => (seat.pledge && !seat.joinedAt ? [`Seat ${index + 1}`] : []));
  if (away.length) {
    claims.unproven.push(
      `That nobody chose the dice: ${away.join(" and ")} pledged and never joined, ` +
        `which could have picked one of ${2 ** away.length} deals.`,
    );
  } else claims.chance = "proven";
  claims.proven.push(away.length ? fixed : `Nobody chose the dice or the cards. ${fixed}`);
}
