package work;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Embedded Tomcat on loopback, with one small servlet. */
public final class WebServer {
  private WebServer() {}

  @SuppressWarnings("serial")
  private static final class Items extends HttpServlet {
    private final Map<Integer, Integer> visits = new HashMap<>();

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      int id;
      try {
        id = Integer.parseInt(request.getParameter("id"));
      } catch (NumberFormatException error) {
        response.sendError(400);
        return;
      }
      int count;
      synchronized (visits) {
        count = visits.merge(id % 1000, 1, Integer::sum);
      }
      response.setContentType("application/json");
      PrintWriter out = response.getWriter();
      out.print("{\"visits\":" + count + ",\"items\":[");
      for (int i = 0; i < 20; i++) {
        out.print((i == 0 ? "" : ",") + "{\"id\":" + (id + i) + ",\"name\":\"item " + i + "\"}");
      }
      out.print("]}");
    }
  }

  /** Prints its port. */
  public static void start(String folder) throws Exception {
    serve(folder, new Items());
  }

  /** Serves /items, and prints the port. */
  static void serve(String folder, HttpServlet servlet) throws Exception {
    Logger.getLogger("").setLevel(Level.SEVERE);
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(folder);
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "items", servlet);
    context.addServletMappingDecoded("/items", "items");
    tomcat.start();
    Threads.print("port", tomcat.getConnector().getLocalPort());
  }
}
