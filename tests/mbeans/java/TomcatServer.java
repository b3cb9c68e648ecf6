import java.net.URI;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Tomcat on loopback, after one request. */
public final class TomcatServer {
  private TomcatServer() {}

  /** Takes a folder. The beans are in the domain Catalina, as in a Tomcat that is not embedded. */
  public static void start(String[] words) throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(words[0]);
    tomcat.setPort(0);
    tomcat.getEngine().setName("Catalina");
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("/shop", words[0]);
    Tomcat.addServlet(context, "files", "org.apache.catalina.servlets.DefaultServlet");
    context.addServletMappingDecoded("/", "files");
    tomcat.start();
    int port = tomcat.getConnector().getLocalPort();
    URI.create("http://127.0.0.1:" + port + "/shop/page.txt").toURL().openStream().readAllBytes();
  }
}
