package main

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	appsac "k8s.io/client-go/applyconfigurations/apps/v1"
	coreac "k8s.io/client-go/applyconfigurations/core/v1"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

const name = "widget-controller"

// Both styles read from the cache, and write the status only when it differs.
type reconciler struct {
	client.Client
	serverSide bool
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	var widget Widget
	if err := r.Get(ctx, request.NamespacedName, &widget); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if r.serverSide {
		return ctrl.Result{}, r.apply(ctx, &widget)
	}
	return ctrl.Result{}, r.createOrUpdate(ctx, &widget)
}

func labelsOf(widget *Widget) map[string]string {
	return map[string]string{"app": "widget", "widget": widget.Name}
}

func (r *reconciler) createOrUpdate(ctx context.Context, widget *Widget) error {
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: widget.Name, Namespace: widget.Namespace}}
	// Field by field, so that the server's defaults stay and a settled Deployment is not written again.
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, deployment, func() error {
		spec := &deployment.Spec
		spec.Replicas = &widget.Spec.Replicas
		spec.Selector = &metav1.LabelSelector{MatchLabels: labelsOf(widget)}
		spec.Template.Labels = labelsOf(widget)
		if len(spec.Template.Spec.Containers) == 0 {
			spec.Template.Spec.Containers = []corev1.Container{{Name: "main"}}
		}
		spec.Template.Spec.Containers[0].Image = widget.Spec.Image
		return ctrl.SetControllerReference(widget, deployment, r.Scheme())
	})
	if err != nil {
		return err
	}
	status := WidgetStatus{ObservedGeneration: widget.Generation, ReadyReplicas: deployment.Status.ReadyReplicas}
	if status == widget.Status {
		return nil
	}
	patch := client.MergeFrom(widget.DeepCopy())
	widget.Status = status
	return r.Status().Patch(ctx, widget, patch)
}

func (r *reconciler) apply(ctx context.Context, widget *Widget) error {
	deployment := appsac.Deployment(widget.Name, widget.Namespace).
		WithOwnerReferences(metaac.OwnerReference().
			WithAPIVersion(groupVersion.String()).WithKind("Widget").WithName(widget.Name).WithUID(widget.UID).
			WithController(true).WithBlockOwnerDeletion(true)).
		WithSpec(appsac.DeploymentSpec().
			WithReplicas(widget.Spec.Replicas).
			WithSelector(metaac.LabelSelector().WithMatchLabels(labelsOf(widget))).
			WithTemplate(coreac.PodTemplateSpec().
				WithLabels(labelsOf(widget)).
				WithSpec(coreac.PodSpec().WithContainers(coreac.Container().WithName("main").WithImage(widget.Spec.Image)))))
	if err := r.Apply(ctx, deployment, client.FieldOwner(name), client.ForceOwnership); err != nil {
		return err
	}
	status := WidgetStatus{ObservedGeneration: widget.Generation}
	if deployment.Status != nil && deployment.Status.ReadyReplicas != nil {
		status.ReadyReplicas = *deployment.Status.ReadyReplicas
	}
	if status == widget.Status {
		return nil
	}
	applied := client.ApplyConfigurationFromUnstructured(&unstructured.Unstructured{Object: map[string]any{
		"apiVersion": groupVersion.String(),
		"kind":       "Widget",
		"metadata":   map[string]any{"name": widget.Name, "namespace": widget.Namespace},
		"status": map[string]any{
			"observedGeneration": status.ObservedGeneration,
			"readyReplicas":      int64(status.ReadyReplicas),
		},
	}})
	return r.Status().Apply(ctx, applied, client.FieldOwner(name), client.ForceOwnership)
}
