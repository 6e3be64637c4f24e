package apitest

import (
	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/blend"
	"github.com/rml-notebooks/robustml/rml/boost"
	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/boost/moda"
	"github.com/rml-notebooks/robustml/rml/catalogue"
	"github.com/rml-notebooks/robustml/rml/claim"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/external"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/models"
	"github.com/rml-notebooks/robustml/rml/nb"
	"github.com/rml-notebooks/robustml/rml/shard"
	"github.com/rml-notebooks/robustml/rml/svm"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/table"
	"github.com/rml-notebooks/robustml/rml/train"
	"github.com/rml-notebooks/robustml/rml/tree"
	"github.com/rml-notebooks/robustml/rml/viz"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// zeros points to the zero value of each exported type, but for the interfaces.
var zeros = []any{
	new(audit.Confusion), new(audit.Family), new(audit.Neighbour), new(audit.Oddity), new(audit.Options),
	new(audit.Report), new(audit.Row), new(audit.Verdict), new(audit.Outlook), new(audit.Range),
	new(audit.Annotator), new(audit.Consensus), new(audit.Decision), new(audit.ReconcileOptions),
	new(biasvar.Balance), new(biasvar.Curve), new(biasvar.Detector), new(biasvar.Deviations),
	new(biasvar.Difficulty), new(biasvar.DifficultyOptions), new(biasvar.Direction), new(biasvar.Level),
	new(biasvar.Loss), new(biasvar.Meaning), new(biasvar.Options), new(biasvar.Point), new(biasvar.Rating),
	new(biasvar.EffectOptions), new(biasvar.Effects), new(biasvar.Forecast), new(biasvar.Hardness),
	new(biasvar.Relation), new(biasvar.Result), new(biasvar.Status),
	new(boost.AdaBoost), new(boost.History), new(boost.Model), new(boost.Round), new(boost.Stop),
	new(claim.Card), new(claim.Case), new(claim.Evidence), new(claim.Finding), new(claim.Report),
	new(claim.Kind), new(claim.Summary), new(claim.Tally), new(claim.Verdict),
	new(compare.Estimate), new(compare.Method), new(compare.Metric), new(compare.Noise),
	new(compare.Options), new(compare.Outcome), new(compare.Result), new(compare.Setting),
	new(compare.Summary), new(compare.Table), new(compare.Grid), new(compare.MeanRank), new(compare.Pair),
	new(compare.Pairs), new(compare.Ranks), new(compare.Protocol),
	new(compare.Importance), new(compare.Permutation), new(compare.Reliance), new(compare.Tuner),
	new(blend.Learner), new(blend.Model),
	new(models.Estimate), new(models.Model), new(models.Options), new(models.Score),
	new(rml.CrossFitted), new(table.Style),
	new(data.Table),
	new(external.Learner),
	new(forest.Learner), new(forest.Model),
	new(gbdt.Learner), new(gbdt.Model), new(gbdt.Stop),
	new(knn.Learner), new(knn.Model),
	new(linear.Logistic), new(linear.Model), new(linear.Ridge),
	new(loss.Bootstrap), new(loss.CrossEntropy), new(loss.Focal), new(loss.Generalised), new(loss.Huber),
	new(loss.LeastSquares), new(loss.OfProbability), new(loss.OfResidual), new(loss.Partials),
	new(loss.Proper), new(loss.Properties), new(loss.Smoothed),
	new(loss.Backward), new(loss.ByRow), new(loss.EarlyLearning), new(loss.Forward), new(loss.MeanAbsolute),
	new(loss.OfProbabilities), new(loss.Row), new(loss.Rule), new(loss.Savage), new(loss.Soft),
	new(loss.Stateful), new(loss.SymmetricCrossEntropy), new(loss.Transition), new(loss.Unhinged),
	new(moda.AlternatingTree), new(moda.BranchingProgram), new(moda.Criterion), new(moda.Func),
	new(moda.Learner), new(moda.Linear), new(moda.Model), new(moda.Neighbours), new(moda.PLM),
	new(moda.Region), new(moda.Split), new(moda.State), new(moda.Step), new(moda.Stop), new(moda.Stumps),
	new(moda.Trace), new(moda.Tree), new(moda.AdditiveTrees),
	new(nb.File), new(nb.Format), new(nb.Table),
	new(rml.Axis), new(rml.Dataset), new(rml.Feature), new(rml.FrameOption), new(rml.Metric),
	new(rml.PRCurve), new(rml.Predictions), new(rml.Progress), new(rml.Schema), new(rml.Split),
	new(rml.Stages), new(rml.Task), new(rml.Truth),
	new(rml.Class), new(rml.ConfusionMatrix), new(rml.ReliabilityCurve),
	new(shard.Part), new(shard.Set), new(shard.Shard), new(shard.Task),
	new(svm.Learner), new(svm.Linear), new(svm.Machine), new(svm.Model), new(svm.Nu), new(svm.Options),
	new(svm.Polynomial), new(svm.RBF), new(svm.Stop),
	new(synth.ClassConditional), new(synth.Confusion), new(synth.Curve), new(synth.Friedman),
	new(synth.Gaussians), new(synth.InstanceDependent), new(synth.LongServedio), new(synth.LongServedio21),
	new(synth.Moons), new(synth.Noisy), new(synth.Outliers), new(synth.Symmetric), new(synth.Transition),
	new(synth.PairFlip), new(compare.Oracle), new(compare.TrueNoise),
	new(table.Data), new(table.DateOrder), new(table.Error), new(table.Fix), new(table.Notice),
	new(table.Options), new(table.Roles), new(table.Table), new(table.WriteOptions),
	new(table.Review), new(table.Votes),
	new(train.Adversary), new(train.History), new(train.Learner), new(train.Model), new(train.Norm),
	new(train.Refit), new(train.Skip), new(train.Stop),
	new(train.ClassWeights), new(train.CoTeaching), new(train.Confident), new(train.Corrected),
	new(tree.Learner), new(tree.Model),
	new(viz.ColourMap), new(viz.Dash), new(viz.Figure), new(viz.Font), new(viz.Layer), new(viz.Marker),
	new(viz.Table),
	new(weight.Focal), new(weight.Form), new(weight.Func), new(weight.Product), new(weight.Ramp),
	new(weight.Row), new(weight.SelfPaced), new(weight.Stateful), new(weight.Unified), new(weight.Weigher),
}

// functions has each exported function, but for generic ones and those of nb, which end the process.
var functions = []any{
	audit.Run, audit.Reconcile,
	biasvar.SweepShard, biasvar.Move, biasvar.Order, biasvar.FromCurves, biasvar.Load, biasvar.Merge,
	biasvar.Simulate, biasvar.Sweep, biasvar.TrainingEffects, biasvar.Rows,
	boost.AtRounds,
	catalogue.Methods, catalogue.Named, catalogue.Network, catalogue.Sample, catalogue.Splits, catalogue.Oracles,
	claim.AtMost, claim.Check, claim.Equal, claim.Falls, claim.Rises, claim.Undecided, claim.Cases, claim.Search, claim.ParseReport,
	compare.DefaultStore, compare.RunShard, compare.Fixed, compare.Asymmetric, compare.Imbalance,
	compare.InstanceDependent, compare.Outliers, compare.Symmetric, compare.Load, compare.Merge, compare.Run,
	data.BreastCancer, data.Concrete, data.Credit, data.Diabetes, data.Diamonds, data.Digits, data.Penguins,
	data.Wine, data.Find, data.Tables,
	forest.Sizes,
	knn.Ks,
	loss.FromPredictions, loss.FromProbabilities, loss.LogOdds, loss.Propers,
	moda.ForTables,
	models.Load, models.Save, models.Fit, models.FitFile, models.PredictFile, models.PredictTable, models.StyleOf,
	viz.Importance,
	rml.AUC, rml.AbsoluteError, rml.Accuracy, rml.BalancedAccuracy, rml.Likelihoods, rml.LogLoss,
	rml.LogSpace, rml.PredictFrame, rml.R2, rml.ReportProgress, rml.Score, rml.SquaredError,
	rml.WithProgress, rml.FromFrame, rml.New, rml.As, rml.Categorical, rml.GroupedBy, rml.Ignore,
	rml.WeightedBy, rml.LadderOf, rml.NewModel, rml.PrecisionRecall, rml.Folds, rml.Holdout,
	rml.Augment, rml.FitFrame,
	rml.AveragePrecision, rml.CalibrationError, rml.Confusion, rml.F1, rml.Precision, rml.Recall, rml.Reliability,
	rml.TimeSplits,
	shard.Open, shard.Flags,
	svm.Hinge,
	synth.Corrupt, compare.PairFlip,
	table.Decode, table.FromFrame, table.Read,
	tree.Depths,
	viz.Comparison, viz.Diagram, viz.Intervals, viz.Panels, viz.Plot, viz.Regions, viz.Scatter, viz.Tradeoff,
	viz.TradeoffByComplexity, viz.Func, viz.HLine, viz.Mark, viz.Surface, viz.VLine, viz.Zones,
	viz.Errors, viz.Arrow, viz.Data, viz.Shift, viz.Confusion, viz.CriticalDifference, viz.Reliability,
	weight.FromLosses, weight.FromProbabilities, weight.Theoretical, weight.CaseI, weight.CaseII,
	weight.CaseIII, weight.Constant,
}
