// Fetched only when it is needed, and with no more of the library than this.

export { zipSync } from "fflate";
