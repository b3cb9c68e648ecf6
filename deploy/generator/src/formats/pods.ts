import { promql } from "../promql.js";

/**
 * Gives the pod of each container, from kube-state-metrics. It looks back 15 minutes, because a dead
 * VM is still served after its container has been replaced.
 */
export const podsGroup = {
  name: "vmpulse-pods",
  rules: [
    {
      record: "vmpulse:container:info",
      expr: promql`
        group by (container_id, namespace, pod, container) (
          label_replace(
            last_over_time(kube_pod_container_info{container_id!=""}[15m]),
            "container_id", "$1", "container_id", ".+://(.+)"
          )
        )`,
    },
  ],
};
