package work;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.sqlite.Function;

/** sqlite-jdbc holds a global handle for each function that is defined in Java. */
public final class Sqlite {
  private Sqlite() {}

  private static Connection connection;

  private static final class One extends Function {
    @Override
    protected void xFunc() throws SQLException {
      result(1);
    }
  }

  public static void open() throws SQLException {
    connection = DriverManager.getConnection("jdbc:sqlite::memory:");
  }

  public static void define(int first, int count) throws SQLException {
    for (int i = first; i < first + count; i++) {
      Function.create(connection, "f" + i, new One());
    }
  }

  public static void close() throws SQLException {
    connection.close();
  }
}
