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
