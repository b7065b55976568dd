package dev.hygiene.test;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Gives this module's tests the control plane's audit events, which are not public API. */
public final class AuditLog {
  private AuditLog() {}

  /** The events of a service account from now on. The list grows as it sends requests. */
  public static List<Map<String, Object>> of(ControlPlane plane, String namespace, String account) {
    List<Map<String, Object>> events = new CopyOnWriteArrayList<>();
    plane.audit().listen("system:serviceaccount:" + namespace + ":" + account, events::add);
    return events;
  }
}
