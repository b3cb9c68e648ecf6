package work;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.DatagramChannel;

/** Settings that an application makes in its main method, after the agent has started. */
public final class Settings {
  private Settings() {}

  public static void ipv4Only() throws IOException {
    System.setProperty("java.net.preferIPv4Stack", "true");
    try {
      DatagramChannel.open(StandardProtocolFamily.INET6).close();
      System.out.println("IPv6 is on");
    } catch (UnsupportedOperationException expected) {
      System.out.println("IPv4 only");
    }
  }
}
