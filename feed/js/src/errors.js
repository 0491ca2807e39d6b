/** The base of every error that the client throws on purpose. */
export class RatecardError extends Error {
  name = "RatecardError";
}

/** No row prices this id. */
export class UnknownModel extends RatecardError {
  name = "UnknownModel";

  /** @param {string} message @param {string[]} [suggestions] Ids that might be meant. */
  constructor(message, suggestions = []) {
    super(message);
    this.suggestions = suggestions;
  }
}

/** A rate that the call needs is not known, or `strict` refuses to assume. */
export class UnknownRate extends RatecardError {
  name = "UnknownRate";
}

export class UnknownTier extends UnknownRate {
  name = "UnknownTier";
}

/** Something billable is left out or unclear. `known` is the cost of the rest. */
export class IncompleteCost extends UnknownRate {
  name = "IncompleteCost";

  /** @param {string} message @param {import("./billing/cost.js").Cost} known */
  constructor(message, known) {
    super(message);
    this.known = known;
  }
}

/** The usage or the time of a call is unreadable or impossible. */
export class InvalidUsage extends RatecardError {
  name = "InvalidUsage";
}

export class InvalidTime extends InvalidUsage {
  name = "InvalidTime";
}

export class InvalidPrice extends RatecardError {
  name = "InvalidPrice";
}

export class FeedError extends RatecardError {
  name = "FeedError";
}
