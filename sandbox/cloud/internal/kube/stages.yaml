# What kwok does in place of a kubelet. Pods get no address, so nothing can be dialled.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: run}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
      - {key: .metadata.deletionTimestamp, operator: DoesNotExist}
      - {key: .status.phase, operator: In, values: [Pending]}
  next:
    statusTemplate: |
      phase: Running
      startTime: {{ Now | Quote }}
      conditions:
        - {type: Initialized, status: "True", lastTransitionTime: {{ Now | Quote }} }
        - {type: ContainersReady, status: "True", lastTransitionTime: {{ Now | Quote }} }
        - {type: Ready, status: "True", lastTransitionTime: {{ Now | Quote }} }
      containerStatuses:
      {{- range .spec.containers }}
        - {name: {{ Quote .name }}, image: {{ Quote .image }}, ready: true, state: {running: {startedAt: {{ Now | Quote }} } } }
      {{- end }}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: finish}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
      - {key: .metadata.deletionTimestamp, operator: DoesNotExist}
      - {key: .status.phase, operator: In, values: [Running]}
      - {key: .spec.restartPolicy, operator: In, values: [Never, OnFailure]}
  next:
    statusTemplate: "phase: Succeeded"
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: remove}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
      - {key: .metadata.deletionTimestamp, operator: Exists}
  next: {delete: true}
---
# Nodes arrive ready, but kwok serves their pods only if it has a stage for nodes.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: register}
spec:
  resourceRef: {apiGroup: v1, kind: Node}
  selector:
    matchExpressions:
      - {key: .status.phase, operator: NotIn, values: [Running]}
  next:
    statusTemplate: "phase: Running"
