import { rewritten } from "ratecard/identity/names.js";
import { TABLES } from "ratecard/tables.js";

/** Name a model without its seller, or what a host adds to say how it serves the weights. @param {string} id */
export const groupOf = (id) =>
  rewritten(id.slice(id.lastIndexOf("/") + 1), TABLES.identity.model_names.same_model);
