import type { Alert } from "./alert.js";
import {
  reloadFailed,
  seriesDropped,
  seriesOverflow,
  sidecarWithoutVm,
  unreadable,
} from "./coverage.js";
import { threadSpinning, throttled } from "./cpu.js";
import { exporterDown, vmDown } from "./down.js";
import { jniHandleLeak } from "./jni.js";
import { classLoaderLeak, directMemoryLeak, heapLeak, threadLeak } from "./leaks.js";
import { containerMemoryHigh, descriptorsHigh } from "./limits.js";
import { crashed, deadlock, hung, restarting } from "./liveness.js";
import { mbeanBlocked, mbeanRulesFailing, mbeanSeriesDropped, mbeansStale } from "./mbeans.js";
import { heapFilling, metaspaceFilling, outOfMemory } from "./memory.js";
import { nativeMemoryLeak, offHeapGrowth } from "./native_memory.js";
import { gcTimeHigh, safepointTimeHigh } from "./pauses.js";
import { contentionSurge, exceptionSurge, revocationStorm } from "./surges.js";
import { carriersPinned, poolExhausted, threadsBlocked } from "./waiting.js";

export const alerts: Alert[] = [
  crashed,
  vmDown,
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
  threadSpinning,
  throttled,
  outOfMemory,
  heapFilling,
  metaspaceFilling,
  containerMemoryHigh,
  descriptorsHigh,
  heapLeak,
  directMemoryLeak,
  threadLeak,
  classLoaderLeak,
  nativeMemoryLeak,
  offHeapGrowth,
  exporterDown,
  sidecarWithoutVm,
  seriesOverflow,
  seriesDropped,
  unreadable,
  reloadFailed,
  mbeanRulesFailing,
  mbeanBlocked,
  mbeanSeriesDropped,
  mbeansStale,
];
