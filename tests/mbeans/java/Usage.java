import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;

/** What threads have used. */
public final class Usage {
  private Usage() {}

  /**
   * Prints the id, CPU nanoseconds and allocated bytes of each thread whose name starts with the
   * word. The JVM lists no threads of JVMTI agents, but does answer for their ids, so this tries
   * all.
   */
  public static void print(String[] words) {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (long id = new Thread().getId(); id > 0; id--) {
      ThreadInfo info = threads.getThreadInfo(id);
      if (info == null || !info.getThreadName().startsWith(words[0]))
        continue;
      System.out.println(
          id + " " + threads.getThreadCpuTime(id) + " " + threads.getThreadAllocatedBytes(id));
    }
  }
}
