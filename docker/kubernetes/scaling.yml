apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: zouave
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: zouave }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 60 }
  behavior:
    # Aftershocks follow.
    scaleDown: { stabilizationWindowSeconds: 1800 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: zouave
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: zouave }
