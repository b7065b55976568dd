package dev.hygiene.samples.demo.naive;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A TunnelBinding whose fields cannot tell "omitted" from "default". */
@Group("tunnels.hygiene.dev")
@Version("v1alpha1")
@Kind("TunnelBinding")
@Plural("tunnelbindings")
public final class LegacyBinding extends CustomResource<Void, Map<String, Object>>
    implements Namespaced {
  private static final long serialVersionUID = 1L;

  public List<Subject> subjects = new ArrayList<>();
  public TunnelRef tunnelRef = new TunnelRef();

  /** Something to reach through the tunnel. */
  public static final class Subject {
    public String kind = "Service";
    public String name = "";
    public Origin spec = new Origin();
  }

  /** How to reach a subject. */
  public static final class Origin {
    public String fqdn = "";
    public String protocol = "http";
    public String path = "";
    public boolean noTlsVerify;
    public String proxyAddress = "127.0.0.1";
    public int proxyPort;
    public String proxyType = "";
  }

  /** Names a tunnel. */
  public static final class TunnelRef {
    public String kind = "";
    public String name = "";
  }
}
