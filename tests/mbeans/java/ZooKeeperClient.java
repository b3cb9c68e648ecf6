import java.util.concurrent.CountDownLatch;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** Uses a ZooKeeper server. */
public final class ZooKeeperClient {
  private ZooKeeperClient() {}

  /** Takes the server's address, and leaves a session open. */
  public static void connect(String[] words) throws Exception {
    var connected = new CountDownLatch(1);
    var client = new ZooKeeper(words[0], 30_000, event -> connected.countDown());
    connected.await();
    client.create("/lock", new byte[8], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
  }
}
