import type { Alert } from "./alert.js";
import { reloadFailed, seriesDropped, seriesOverflow, unreadable } from "./coverage.js";
import { jniHandleLeak } from "./jni.js";
import { crashed, deadlock, hung, restarting } from "./liveness.js";
import { heapFilling, offHeapGrowth } from "./memory.js";
import { gcTimeHigh, safepointTimeHigh } from "./pauses.js";
import { contentionSurge, exceptionSurge, revocationStorm } from "./surges.js";
import { carriersPinned, poolExhausted, threadsBlocked } from "./waiting.js";

export const alerts: Alert[] = [
  crashed,
  hung,
  restarting,
  deadlock,
  threadsBlocked,
  poolExhausted,
  carriersPinned,
  contentionSurge,
  jniHandleLeak,
  revocationStorm,
  exceptionSurge,
  gcTimeHigh,
  safepointTimeHigh,
  heapFilling,
  offHeapGrowth,
  seriesOverflow,
  seriesDropped,
  unreadable,
  reloadFailed,
];
