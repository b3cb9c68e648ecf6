package work;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;

/** A bank in H2, in memory. Four threads make transfers and read statements. */
public final class Database {
  private Database() {}

  private static final int ACCOUNTS = 5000;
  private static final Connection[] CONNECTIONS = new Connection[4];

  public static void start() throws SQLException {
    for (int i = 0; i < CONNECTIONS.length; i++) {
      CONNECTIONS[i] = DriverManager.getConnection("jdbc:h2:mem:bank;LOCK_TIMEOUT=30000");
      CONNECTIONS[i].setAutoCommit(false);
    }
    try (Statement statement = CONNECTIONS[0].createStatement()) {
      statement.execute("CREATE TABLE account(id INT PRIMARY KEY, branch INT, owner VARCHAR, "
          + "balance BIGINT) AS SELECT x, x / 25, 'owner ' || x, 1000 FROM SYSTEM_RANGE(0, "
          + ACCOUNTS + ")");
      statement.execute("CREATE INDEX ON account(branch)");
    }
  }

  /** The same transactions each time. */
  public static void run(int transactions) throws Exception {
    Thread[] threads = new Thread[CONNECTIONS.length];
    for (int i = 0; i < threads.length; i++) {
      int index = i;
      threads[i] = Threads.start(() -> serve(index, transactions / threads.length));
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  private static void serve(int index, int transactions) throws SQLException {
    Connection connection = CONNECTIONS[index];
    Random random = new Random(index);
    for (int i = 0; i < transactions; i++) {
      int from = random.nextInt(ACCOUNTS / 2);
      move(connection, from, -1);
      move(connection, ACCOUNTS / 2 + random.nextInt(ACCOUNTS / 2), 1);
      if (i % 50 == 0) {
        insertDuplicate(connection, from);
      }
      try (PreparedStatement query = connection.prepareStatement(
               "SELECT owner, balance FROM account WHERE branch = ? ORDER BY balance")) {
        query.setInt(1, from / 25);
        ResultSet rows = query.executeQuery();
        while (rows.next()) {
          rows.getString(1);
        }
      }
      connection.commit();
    }
  }

  private static void move(Connection connection, int account, int amount) throws SQLException {
    try (PreparedStatement update =
             connection.prepareStatement("UPDATE account SET balance = balance + ? WHERE id = ?")) {
      update.setInt(1, amount);
      update.setInt(2, account);
      update.executeUpdate();
    }
  }

  private static void insertDuplicate(Connection connection, int account) {
    try (PreparedStatement insert =
             connection.prepareStatement("INSERT INTO account(id) VALUES(?)")) {
      insert.setInt(1, account);
      insert.executeUpdate();
    } catch (SQLException expected) {
      return;
    }
    throw new AssertionError("the key was accepted twice");
  }
}
