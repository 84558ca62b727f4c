// The clustering packages. Each takes an array of points, and gives the number of clusters.
import clustering from 'density-clustering';
import { kmeans as mlKmeans } from 'ml-kmeans';

export const dbscan = (points, { eps, minPoints }) => new clustering.DBSCAN().run(points, eps, minPoints).length;

export const kmeans = (points, { k, seed }) =>
  mlKmeans(points, k, { initialization: 'kmeans++', seed }).centroids.length;
